//! Reads measured series from CSV, spreadsheet and NumPy files as people really save them
