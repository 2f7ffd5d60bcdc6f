"""Stable-Baselines3 on shiai's environments."""

import json
import subprocess
import sys

import gymnasium
import pytest
import shiai.gym  # noqa: F401
from conftest import need


@pytest.fixture
def torch():
    torch = need("torch")
    torch.set_num_threads(1)
    return torch


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_ppo_solves_cart_pole_and_its_policy_plays_as_onnx(torch, tmp_path):
    need("onnx")
    envs = need("stable_baselines3.common.env_util").make_vec_env("shiai/CartPole-v1", 16, seed=0)
    settings = {"n_steps": 32, "batch_size": 256, "n_epochs": 10, "learning_rate": 2e-3}
    model = need("stable_baselines3").PPO(
        "MlpPolicy", envs, gamma=0.98, gae_lambda=0.8, seed=0, **settings
    )
    policy = model.policy
    actor = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)
    command = [sys.executable, "-m", "shiai", "play", "CartPole-v1", "onnx:a.onnx", "--json"]
    # It takes about 20,000 steps, and how many depends on the processor's rounding.
    for _ in range(10):
        model.learn(10_240, reset_num_timesteps=False)
        torch.onnx.export(actor, (torch.zeros(1, 4),), tmp_path / "a.onnx", dynamo=False)
        report = json.loads(subprocess.check_output(command, cwd=tmp_path))
        if report["mean_return"] >= 475:
            break
    assert report["mean_return"] >= 475


def test_maskable_ppo_plays_only_legal_moves_of_riichi(torch):
    env = gymnasium.make("shiai/Riichi-v0", game_mode="4p-red-single", illegal="raise")
    model = need("sb3_contrib").MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=1, seed=0)
    before = model.policy.action_net.bias.clone()
    model.learn(256)
    assert len(model.ep_info_buffer) > 5
    assert not torch.equal(before, model.policy.action_net.bias)
