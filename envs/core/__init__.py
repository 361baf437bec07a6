"""What every game shares: the engine contract, records, dice, events, packs and batches."""
