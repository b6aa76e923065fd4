"""A reader for Tiled's map, tileset and template files, in XML or JSON.

`reader.read_map` returns the model in `document`, which knows nothing of the engine. The formats
are specified in the Tiled manual: "TMX Map Format", "JSON Map Format" and "Global Tile IDs".
"""
