"""What a block is expected to cost in each cycle, in the host's instructions."""

CHECK = 3  # Looking at its flag.
CALL = 6
INPUT = 1.5  # A load, and a share of being woken.
OUTPUT = 4  # A store, and a comparison with the old value.
MISPREDICTION = 60
# The chance that an input changes in a way that the training did not show. It bounds idle blocks.
SURPRISE = 0.0005


def expected(share: float, work: int, inputs: int, outputs: int) -> tuple[float, float]:
    """Gives the cost of the logic and that of the bookkeeping, if it runs in `share` of cycles."""
    share = min(1.0, share + SURPRISE * inputs)
    bookkeeping = share * (CALL + INPUT * inputs + OUTPUT * outputs)
    return share * work, CHECK + bookkeeping + MISPREDICTION * min(share, 1 - share)


def is_worth_a_flag(share: float, work: int) -> bool:
    return (1 - share) * work > CHECK + MISPREDICTION * min(share, 1 - share)
