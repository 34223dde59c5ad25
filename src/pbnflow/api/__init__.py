"""The Python interface. Keywords are the settings of the same name in a config file."""
