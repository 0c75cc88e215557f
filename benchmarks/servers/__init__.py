"""Throwaway servers on loopback, for the fault drill and the tests of a site on several machines."""
