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

# In the other APIs a call starts with the API's name. There a field needs no entry if the sandbox lacks it and no request set it.

- files: ["*"]
  calls: ["monitoring.projects.notificationChannels.get", "monitoring.projects.notificationChannels.delete"]
  fields: ["status 200", "status 400"]
  reason: GCP keeps a channel that an alert policy uses. The documents do not say which fields are references.

- files: ["*real-bucket*"]
  calls: ["storage.buckets.get", "storage.buckets.insert"]
  fields: ["status 404", "status 200", "iamConfiguration", "labels", "lifecycle", "versioning", "metageneration"]
  reason: The first read of a bucket whose name could be a project's creates it, so the insert is refused; and buckets cannot be patched.

- files: ["*eventarc-trigger*", "*private-service-access*"]
  calls: ["eventarc.*.triggers.create", "eventarc.*.triggers.get", "memcache.*.instances.create", "memcache.*.instances.get"]
  fields: ["status 400", "status 404", "status 200"]
  reason: GCP refused the first creates, for a cause that the recording hides, and took a later one. The sandbox takes the first.

- files: ["*private-service-access*"]
  calls: ["networks.get", "networks.removePeering", "globalOperations.get"]
  fields: ["peerings", "status 200"]
  reason: Service Networking's connections, which the sandbox lacks, added the peering.

- files: ["*"]
  calls: ["cloudresourcemanager.projects.get"]
  fields: ["status 200", "status 403"]
  reason: Resource Manager knows only the projects that were created through it, and answers 404 for any other.

- files: ["*"]
  calls: ["container.*"]
  fields: ["selfLink", "targetLink"]
  reason: GKE's links to a zonal cluster use its older path, with zones.

- files: ["*"]
  calls: ["container.*.get"]
  fields: ["network", "networkConfig.network", "*onfig.resourceLabels", "config.oauthScopes"]
  reason: GKE shortens the network's name, and adds labels and scopes to the nodes.

- files: ["*gke-node-pool*"]
  calls: ["container.*.get"]
  fields: ["loggingConfig", "autoscaling.*", "config.taints.*"]
  reason: They were changed by GKE's update methods, which take no object and answer 501.

- files: ["*"]
  calls: ["run.*.services.get"]
  fields: ["template.serviceAccount"]
  reason: Cloud Run fills in the default account.

- files: ["*"]
  calls: ["pubsub.projects.subscriptions.*"]
  fields: ["expirationPolicy"]
  reason: Pub/Sub fills in an expiry of 31 days.

- files: ["*pubsub-subscription*"]
  calls: ["pubsub.projects.subscriptions.get"]
  fields: ["status 404"]
  reason: Pub/Sub can answer 404 for a while after a create.

- files: ["*"]
  calls: ["sqladmin.instances.get"]
  fields: ["reason"]
  reason: Cloud SQL has a reason of its own for a missing instance.

- files: ["*"]
  calls: ["sqladmin.users.*"]
  fields: ["kind", "targetLink", "status 200", "items.host", "items.passwordPolicy"]
  reason: A MySQL instance starts with a root user. A user's operation links to the instance, its update keeps what is left out, and its list has a kind.
