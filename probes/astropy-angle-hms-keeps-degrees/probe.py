"""Write 15 degrees in hours, minutes and seconds."""

from astropy.coordinates import Angle
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(str(Angle(15, "deg").to_string(sep="hms")), "1h00m00s")
