description: This machine, for figures that no run times, such as an area or a size
kind: static
