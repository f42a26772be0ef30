"""What every result, report and printed sheet says of itself."""

DISCLAIMER = "eyedesk is not clinically validated and is not a certified medical device."
