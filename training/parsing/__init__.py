"""Label faces, and train the network that finds their landmarks and parts."""
