"""GeoPackage, Shapefile and FlatGeobuf, through pyogrio."""
