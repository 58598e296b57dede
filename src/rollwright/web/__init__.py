"""The live table and the workbench in a browser: a thin front end over the layers below."""
