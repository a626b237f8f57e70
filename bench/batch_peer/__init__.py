"""What Dewpoint is compared with: a batch job that condenses a graph file on NumPy, SciPy and FAISS."""
