"""`deduce`: how well agents tell who the traitor is, from one loyal seat of recorded games."""
