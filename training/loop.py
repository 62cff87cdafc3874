"""The training loop and the ONNX export that every network here shares."""

import hashlib
import time
import warnings

import torch
from torch import nn


def conv(inputs, outputs, stride=1, dilation=1):
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def standardise(images):
    """(N, 1, H, W) grey levels to zero mean and about unit spread, per image."""
    centred = images - images.mean((2, 3), keepdim=True)
    return centred / ((centred * centred).mean((2, 3), keepdim=True).sqrt() + 4)


def fit(model, batch_loss, *, steps, rate, decay=0.02, report=None, groups=None):
    """Minimise `batch_loss()` with AdamW on a one-cycle schedule."""
    model.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(
        groups or model.parameters(), rate, weight_decay=decay, fused=True
    )
    peaks = [group["lr"] for group in optimiser.param_groups]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, peaks, total_steps=steps, pct_start=0.1, final_div_factor=30
    )
    start, recent = time.monotonic(), []
    for step in range(1, steps + 1):
        loss = batch_loss()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        recent.append(loss.item())
        if step % (steps // 10) == 0:
            model.eval()
            with torch.no_grad():
                note = report() if report else ""
            model.train()
            mean, seconds = sum(recent) / len(recent), time.monotonic() - start
            print(f"step {step}  {seconds:.0f} s  loss {mean:.4f}  {note}", flush=True)
            recent.clear()
    model.eval()


def export(model, shape, path, outputs, free_axes=(0,)):
    axes = {axis: f"size{axis}" for axis in free_axes}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.to(memory_format=torch.contiguous_format).eval(),
            (torch.zeros(shape),),
            path,
            input_names=["images"],
            output_names=outputs,
            dynamic_axes=dict.fromkeys(["images", *outputs], axes),
            opset_version=17,
            dynamo=False,
        )


def write_checksums(folder):
    files = sorted(path for path in folder.iterdir() if path.suffix in (".onnx", ".npz"))
    lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files)
    (folder / "SHA256SUMS").write_text("".join(lines), newline="\n")
