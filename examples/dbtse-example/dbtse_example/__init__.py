"""A reader and an estimator for dbtse."""
