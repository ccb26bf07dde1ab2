# Where the sandbox may differ from the recordings. The replay fails on any other difference.
# files, calls and fields hold glob patterns.

- files: ["*"]
  calls: ["networks.get"]
  fields: ["subnetworks"]
  reason: The recorded projects had fewer regions.

- files: ["*"]
  calls: ["*.aggregatedList"]
  fields: ["items.*.warning"]
  reason: The recorded project saw regions and zones that are not public, or not yet open to it.

- files: ["*"]
  calls: ["zones.get"]
  fields: ["availableCpuPlatforms"]
  reason: The sandbox has no list of hardware.

- files: ["*"]
  calls: ["images.getFromFamily"]
  fields: ["name", "selfLink", "description", "archiveSizeBytes", "licenseCodes"]
  reason: Public images are made up from their names, so the release differs.

- files: ["*"]
  calls: ["disks.get"]
  fields: ["sourceImage", "licenseCodes"]
  reason: Public images are made up from their names, so the release differs.

- files: ["*"]
  calls: ["instanceGroupManagers.get"]
  fields: ["satisfiesPzi", "satisfiesPzs"]
  reason: They describe Google's data centres.

- files: ["*"]
  calls: ["urlMaps.get"]
  fields: ["status"]
  reason: The formula for a map's quota units is not emulated.

- files: ["*default-route*"]
  calls: ["routes.list"]
  fields: ["items"]
  reason: The filter holds a network's real name, which the log hides everywhere else.

- files: ["*address-labels*"]
  calls: ["networks.get", "networks.removePeering", "globalOperations.get"]
  fields: ["peerings", "status 200"]
  reason: Service Networking, which the sandbox lacks, added the peering.

- files: ["*router-nat-errors*"]
  calls: ["networks.get", "networks.delete", "globalOperations.get"]
  fields: ["status 200", "error", "httpError*"]
  reason: A firewall rule that no recorded request made kept the network from being deleted.
