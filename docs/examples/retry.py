import random
import re
import sys
import time
from email.utils import mktime_tz, parsedate_tz
from urllib.error import HTTPError
from urllib.request import urlopen

MAX_RETRIES = 4
MAX_WAIT = 120
RETRYABLE = {429, 503, 529}
PERMANENT = re.compile(rb"insufficient_quota|credit_balance|spend_limit|request too large", re.I)


def stated_wait(headers):
    """The stated wait in seconds, or None when there is none that can be read."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date else None


def open_with_retry(request):
    for retries in range(MAX_RETRIES + 1):
        try:
            return urlopen(request, timeout=30)
        except HTTPError as error:
            if error.code not in RETRYABLE or retries == MAX_RETRIES:
                raise
            if PERMANENT.search(error.read()):
                raise

            backoff = 0.5 * 2**retries
            wait = stated_wait(error.headers)
            if wait is None:
                wait = backoff
            if wait > MAX_WAIT:
                raise
            time.sleep(wait + random.uniform(0, backoff / 2))


print(open_with_retry(sys.argv[1]).status)
