"""Files for people to read: reports, lead sheets, tables, bundles and charts."""
