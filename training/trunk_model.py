"""The matcher's network: ResNet-18 up to layer3, with two heads over a grid of face cells."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from sketchdesk.matching.features.cells import CELLS, DEPTH
from training.loop import standardise


class Block(nn.Module):
    """Named as in the published checkpoint, so that its weights load."""

    def __init__(self, inputs, outputs, stride=1):
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(outputs), nn.BatchNorm2d(outputs)
        self.downsample = nn.Identity()
        if stride > 1:
            shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False)
            self.downsample = nn.Sequential(shortcut, nn.BatchNorm2d(outputs))

    def forward(self, x):
        change = self.bn2(self.conv2(functional.relu(self.bn1(self.conv1(x)))))
        return functional.relu(change + self.downsample(x))


class Head(nn.Module):
    """DEPTH numbers per cell, centred, with a learned weight for each cell."""

    def __init__(self):
        super().__init__()
        self.project = nn.Conv2d(384, DEPTH, 1, bias=False)
        self.centre = nn.BatchNorm1d(DEPTH * CELLS, affine=False)
        self.log_weight = nn.Parameter(torch.zeros(CELLS))

    def forward(self, maps):
        centred = self.centre(self.project(maps).float().flatten(1))
        return centred.view(-1, DEPTH, CELLS) * self.log_weight.exp()


class Trunk(nn.Module):
    """`identity` learns from pairs across days; `detail` from sketches of the very same photo."""

    def __init__(self):
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64), Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128, 2), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256, 2), Block(256, 256))
        self.identity, self.detail = Head(), Head()
        self.settled = ()  # layers that keep their batch statistics

    def start_from_imagenet(self):
        weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        self.load_state_dict(weights, strict=False)

    def train(self, mode=True):
        super().train(mode)
        for layer in self.settled:
            layer.eval()
        return self

    def maps(self, images):
        """layer2, pooled to the grid of cells, and layer3."""
        # Pooling before the ReLU is the same, and keeps onnxruntime from a slow 8-bit pooling.
        stem = functional.max_pool2d(self.bn1(self.conv1(standardise(images))), 3, 2, 1)
        middle = self.layer2(self.layer1(functional.relu(stem)))
        return functional.avg_pool2d(middle, 2), self.layer3(middle)

    def forward(self, images):
        maps = torch.cat(self.maps(images), 1)
        return self.identity(maps), self.detail(maps)
