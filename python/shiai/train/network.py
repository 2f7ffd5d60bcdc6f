"""A residual network over the 34 kinds of tile, with a policy and a value."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from shiai.riichi import Observation, encoder_info, plane_names

POINTS = 8000
"""The points that a value of 1 stands for."""

_FIVES = [4, 13, 22]
_ILLEGAL = -1e9


class Block(nn.Module):
    """Lets each tile hear from its neighbours in the suit, and from the table as a whole."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, (1, 3), padding=(0, 1))
        self.whole = nn.Linear(width, width)
        self.second = nn.Conv2d(width, width, (1, 3), padding=(0, 1))
        # A block that starts by adding nothing needs no normalisation.
        nn.init.zeros_(self.second.weight)
        nn.init.zeros_(self.second.bias)

    def forward(self, tiles: Tensor) -> Tensor:
        """Tiles are (batch, width, 4 suits, 9 ranks)."""
        near = self.first(tiles).relu_()
        return tiles + self.second(near) + self.whole(near.mean((2, 3)))[:, :, None, None]


class Policy(nn.Module):
    """Scores the 87 action ids, and foresees the round's change of score.

    It is also an agent: `match(load("policy.onnx"), "greedy")` plays it through PyTorch.
    """

    def __init__(self, features: str = "planes", width: int = 64, blocks: int = 3) -> None:
        super().__init__()
        planes = plane_names(features)
        self.encoder, _ = encoder_info(features)
        self.shape = {"features": self.encoder, "width": width, "blocks": blocks}
        self.drawn, self.offer = planes.index("drawn"), planes.index("offer")
        self.stem = nn.Linear(len(planes), width)
        self.kinds = nn.Parameter(0.1 * torch.randn(36, width))
        self.blocks = nn.Sequential(*(Block(width) for _ in range(blocks)))
        self.per_tile = nn.Linear(width, 2)
        # After the value come three red discards, tsumogiri, 15 other moves, and any kan.
        self.overall = nn.Sequential(nn.Linear(2 * width, 128), nn.ReLU(), nn.Linear(128, 21))

    def forward(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits, in which an illegal action has no chance, and the values."""
        # Two empty kinds make the honours a suit of nine.
        planes = functional.pad(features.transpose(1, 2).float(), (0, 0, 0, 2)).div_(255)
        tiles = (self.stem(planes) + self.kinds).unflatten(1, (4, 9)).permute(0, 3, 1, 2)
        tiles = self.blocks(tiles).relu().permute(0, 2, 3, 1).flatten(1, 2)

        drawn = (planes[:, :, self.drawn] > 0).float()
        in_play = (drawn + planes[:, :, self.offer]).unsqueeze(1)
        overall = self.overall(torch.cat([tiles.mean(1), (in_play @ tiles).squeeze(1)], 1))
        value, red, tsumogiri, moves, any_kan = overall.split([1, 3, 1, 15, 1], 1)
        discard, kan = self.per_tile(tiles)[:, :34].unbind(2)
        # A red five or the drawn tile goes with its kind's score, and a leaning of its own.
        red = red + discard[:, _FIVES]
        tsumogiri = tsumogiri + (discard * drawn[:, :34]).sum(1, keepdim=True)
        logits = torch.cat([discard, red, tsumogiri, moves, kan + any_kan], 1)
        return torch.where(mask, logits, _ILLEGAL), value.squeeze(1)

    @torch.inference_mode()
    def act_batch(self, observations: list[Observation]) -> list[int]:
        """Return the id of the best action for each observation."""
        features = [torch.from_numpy(obs.features(self.encoder)) for obs in observations]
        masks = [torch.from_numpy(obs.action_mask()).bool() for obs in observations]
        device = self.kinds.device
        logits, _ = self(torch.stack(features).to(device), torch.stack(masks).to(device))
        return list(logits.argmax(1).tolist())
