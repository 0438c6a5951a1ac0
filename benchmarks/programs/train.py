"""Load a table, build features, and cross-validate three models."""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import make_classification
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

features, labels = make_classification(4000, 20, random_state=0)
table = pd.DataFrame(features).assign(site=np.arange(4000) % 40)
table = table - table.groupby("site").transform("mean").assign(site=0)
table[0] = stats.zscore(table[0].rolling(3, min_periods=1).mean())
for model in (
    LogisticRegression(),
    RandomForestClassifier(60, random_state=0),
    GradientBoostingClassifier(n_estimators=30),
):
    print(cross_val_score(model, table.to_numpy(), labels, cv=4, scoring="f1").mean().round(2))
