SUITES += %D%/dump %D%/environment %D%/output %D%/replace %D%/window

OUTSIDE_TESTS += %D%/prometheus.py
SCRIPT_HOSTS += %D%/fleet_host
%C%_fleet_host_LDADD = libbenchctr.la
