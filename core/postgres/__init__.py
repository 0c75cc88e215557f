"""Raw SQL, connections and replicas. It is also the database back end, which Django looks for in `base`."""
