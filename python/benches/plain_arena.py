"""The arena's baseline: a plain server on `websockets` and `riichienv`, with no clock or database.

It seats any four bots as they come, or as many as the variable PLAYERS says, and prints its
address. With a PEM file as its argument, it serves TLS.
"""

import asyncio
import contextlib
import json
import os
import ssl
import sys
import uuid
from typing import Any

from riichienv import RiichiEnv
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

PLAYERS = int(os.environ.get("PLAYERS", 4))
TIME = {"grace_ms": 3000, "bank_ms": 15000, "deadline_ms": 18000}
waiting: list[ServerConnection] = []


async def stream(bot: ServerConnection, obs: Any) -> None:
    """Send the events that a seat has not had."""
    for event in obs.new_events():
        if "start_game" not in event:
            await bot.send(event)


async def play(bots: list[ServerConnection]) -> None:
    """Play a hanchan."""
    env, game, request_id = RiichiEnv(game_mode=f"{PLAYERS}p-red-half"), str(uuid.uuid4()), 0
    for seat, bot in enumerate(bots):
        await bot.send(json.dumps({"type": "start_game", "id": seat, "game_uuid": game}))
    observations = env.reset()
    while not env.done():
        actions = {}
        for seat, obs in observations.items():
            request_id += 1
            await stream(bots[seat], obs)
            request = {
                "type": "request_action",
                "request_id": request_id,
                "time": TIME,
                "possible_actions": [json.loads(a.to_mjai()) for a in obs.legal_actions()],
                "observation": obs.serialize_to_base64(),
            }
            await bots[seat].send(json.dumps(request, separators=(",", ":")))
            actions[seat] = obs.select_action_from_mjai(await bots[seat].recv())
            status = "rejected" if actions[seat] is None else "accepted"
            ack = {"type": "action_ack", "request_id": request_id, "status": status}
            await bots[seat].send(json.dumps(ack, separators=(",", ":")))
        observations = env.step(actions)
    for seat, bot in enumerate(bots):
        await stream(bot, observations.get(seat) or env.get_observation(seat))


async def arrive(bot: ServerConnection) -> None:
    """Queue a bot. The last of a table runs it."""
    waiting.append(bot)
    if len(waiting) == PLAYERS:
        with contextlib.suppress(ConnectionClosed):
            await play([waiting.pop() for _ in range(PLAYERS)])
    await bot.wait_closed()


async def main() -> None:
    """Serve on a free port of the loopback interface."""
    tls = None
    if sys.argv[1:]:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(sys.argv[1])
    async with serve(arrive, "127.0.0.1", 0, ssl=tls, compression=None) as server:
        port = next(iter(server.sockets)).getsockname()[1]
        print(json.dumps({"url": f"{'wss' if tls else 'ws'}://127.0.0.1:{port}/"}), flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
