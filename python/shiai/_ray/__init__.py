"""Work on a Ray cluster."""

from shiai._ray.connection import RETRIES, connect, count_cores, results
from shiai._ray.tasks import Scheduler

__all__ = ["RETRIES", "Scheduler", "connect", "count_cores", "results"]
