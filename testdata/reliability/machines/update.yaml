# The VM moves to another schedule and gains IPv6, the disk grows and gains a schedule, and the group is rolled.
release: two
number: 30
subnet_ipv6: external
changed: true
disk_policies: [nightly]
