"""The folder of a stored run or league."""
