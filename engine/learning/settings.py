"""What steers training. A model's manifest holds these under `training`."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    epochs: int = 5
    seed: int = 0
    excess_loss: float = 1.0  # for each atom that is wrongly true
    missed_loss: float = 1.0  # for each that is wrongly false; raise it for more recall
    rival_loss: float = 1.0  # the share of the loss that counts in choosing the rival
    largest_step: float = 1.0
    min_count: int = 1  # groundings that a key needs, to get a weight
    min_weight: float = 0.0  # smaller weights are not kept

    def __post_init__(self) -> None:
        counts = self.epochs, self.min_count, self.seed + 1
        sane = all(0 <= setting < float("inf") for setting in astuple(self))
        if not (sane and all(isinstance(n, int) and n > 0 for n in counts)):
            raise ValueError(
                "`epochs` and `min_count` are 1 or more, and every setting is a number from 0 up"
            )
