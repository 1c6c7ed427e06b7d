"""Results on a terminal screen."""
