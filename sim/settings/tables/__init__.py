"""Tables as labs have them: their cells, their headers, and the numbers and dates in them."""
