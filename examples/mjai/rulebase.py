"""Seats the `RulebaseBot` of the `mjai` package, which reads a list of events a line.

pip install mjai
shiai match greedy 'mjai:python examples/mjai/rulebase.py'
"""

import json
import sys

from loguru import logger
from mjai.bot.rulebase import RulebaseBot

logger.remove()  # The bot logs every hand that it holds.

for line in sys.stdin:
    first = json.loads(line)[0]
    if first["type"] == "start_game":
        bot = RulebaseBot(first["id"])
    print(bot.react(line), flush=True)
