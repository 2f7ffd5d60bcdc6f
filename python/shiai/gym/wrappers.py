"""The classic `Monitor`. For any other wrapper, use Gymnasium's API and its wrappers."""

from __future__ import annotations

import json
import re
import weakref
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from gymnasium.error import DependencyNotInstalled, UnsupportedMode

from shiai._native import Video
from shiai.gym._classic import Env, Step, Wrapper

__all__ = ["Monitor", "capped_cubic_video_schedule"]

_RESULTS = "shiai-episodes.jsonl"
_VIDEO = re.compile(r"shiai-episode-(\d{6,})\.mp4")


def capped_cubic_video_schedule(episode: int) -> bool:
    """Return whether to record this episode: 0, 1, 8, 27 and so on, and then every 1000th."""
    return episode % 1000 == 0 or (episode < 1000 and round(episode ** (1 / 3)) ** 3 == episode)


class Monitor(Wrapper):
    """Records episodes in a folder: some as mp4 videos, and each that ends as a line of JSON.

    If the folder holds an earlier recording, that is an error; `force=True` deletes it, and
    `resume=True` adds to it. No other file is touched. `video_callable` gets an episode's number
    and says whether to film it; False films none. A video is complete at the next `reset()`, at
    `close()`, or else when the program ends.
    """

    def __init__(
        self,
        env: Env,
        directory: str | PathLike[str],
        video_callable: Callable[[int], bool] | Literal[False] | None = None,
        force: bool = False,
        resume: bool = False,
    ) -> None:
        super().__init__(env)
        if video_callable not in (None, False) and not callable(video_callable):
            raise TypeError(f"video_callable is a function, None or False, not {video_callable!r}")
        self.directory = Path(directory).expanduser().absolute()
        self._films = capped_cubic_video_schedule if video_callable is None else video_callable
        metadata = getattr(env, "metadata", {})
        self._fps = metadata.get("video.frames_per_second", 30)
        self._video: Video | None = None
        self._finish: Callable[[], object] = lambda: None
        self._rewards: list[float] | None = None
        self._results: list[tuple[float, int]] = []
        # Nothing is deleted unless a new video can be made.
        if self._films and "rgb_array" not in metadata.get("render.modes", ["rgb_array"]):
            raise UnsupportedMode(f"{env} gives no pictures to film: pass video_callable=False")
        if self._films and not Video.is_possible():
            raise DependencyNotInstalled("video needs ffmpeg: pip install 'shiai[video]'")
        self.directory.mkdir(parents=True, exist_ok=True)
        self._episode = self._claim(force=force, resume=resume) - 1

    def reset(self) -> Any:
        """Complete the last video, and start an episode."""
        self._end_video()
        observation = self.env.reset()
        self._episode, self._rewards = self._episode + 1, []
        if self._films and self._films(self._episode):
            path = self.directory / f"shiai-episode-{self._episode:06}.mp4"
            self._video = Video(path, self._fps)
            self._finish = weakref.finalize(self, self._video.finish)
        self._film()
        return observation

    def step(self, action: Any) -> Step:
        """Take an action, and record it."""
        observation, reward, done, info = self.env.step(action)
        self._film()
        if self._rewards is not None:
            self._rewards.append(float(reward))
            if done:
                total, steps, self._rewards = sum(self._rewards), len(self._rewards), None
                self._results.append((total, steps))
                line = {"version": 1, "episode": self._episode, "return": total, "steps": steps}
                with (self.directory / _RESULTS).open("a", encoding="utf-8") as results:
                    print(json.dumps(line), file=results)
        return observation, reward, done, info

    def close(self) -> None:
        """Complete the last video, and close the environment."""
        self._end_video()
        self.env.close()

    def get_episode_rewards(self) -> list[float]:
        """Return the return of each episode that has ended."""
        return [total for total, _ in self._results]

    def get_episode_lengths(self) -> list[int]:
        """Return the steps of each episode that has ended."""
        return [steps for _, steps in self._results]

    def _claim(self, *, force: bool, resume: bool) -> int:
        """Deal with an earlier recording, and return the number of the first episode."""
        results = self.directory / _RESULTS
        named = ((path, _VIDEO.fullmatch(path.name)) for path in self.directory.iterdir())
        videos = {path: int(match[1]) for path, match in named if match}
        if force:
            for path in [*videos, results]:
                path.unlink(missing_ok=True)
            videos = {}
        elif (videos or results.exists()) and not resume:
            raise FileExistsError(
                f"{self.directory} holds an earlier recording: pass force=True to replace it, "
                "or resume=True to add to it"
            )
        results.touch()
        ended = re.findall(rb'"episode": *(\d+)', results.read_bytes())
        return max([-1, *videos.values(), *map(int, ended)]) + 1

    def _film(self) -> None:
        if self._video:
            self._video.add(self.env.render("rgb_array"))

    def _end_video(self) -> None:
        self._video = None
        self._finish()
