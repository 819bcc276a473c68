"""The lessons as data: reading notebooks, their markers, the catalog, and what cells need."""
