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
  reason: Service Networking added the peering, and this replay leaves its calls out.

- files: ["*router-nat-errors*"]
  calls: ["networks.get", "networks.delete", "globalOperations.get"]
  fields: ["status 200", "error", "httpError*"]
  reason: A firewall rule that no recorded request made kept the network from being deleted.

# In the other APIs a call starts with the API's name. There a field needs no entry if the sandbox lacks it and no request set it.

- files: ["*"]
  calls: ["monitoring.projects.notificationChannels.get", "monitoring.projects.notificationChannels.delete"]
  fields: ["status 200", "status 400"]
  reason: GCP keeps a channel that an alert policy uses. The documents do not say which fields are references.

- files: ["*eventarc-trigger*", "*private-service-access*"]
  calls: ["eventarc.*.triggers.create", "eventarc.*.triggers.get", "memcache.*.instances.create", "memcache.*.instances.get"]
  fields: ["status 400", "status 404", "status 200"]
  reason: GCP refused the first creates, for a cause that the recording hides, and took a later one. The sandbox takes the first.

- files: ["*pubsub-subscription*"]
  calls: ["pubsub.projects.subscriptions.get"]
  fields: ["status 404"]
  reason: Pub/Sub can answer 404 for a while after a create.

- files: ["*"]
  calls: ["serviceusage.services.list", "cloudresourcemanager.projects.get", "cloudresourcemanager.projects.getIamPolicy"]
  fields: ["services.name", "labels", "bindings.*"]
  reason: The recorded project had services, labels and grants from before the recording.

- files: ["*project-iam-policy*"]
  calls: ["cloudresourcemanager.projects.setIamPolicy"]
  fields: ["status 200"]
  reason: The policy names accounts that were made before the recording.

- files: ["*"]
  calls: ["container.*.get"]
  fields: ["*ersion", "*Ipv4Cidr*", "endpoint", "masterAuth.clusterCaCertificate"]
  reason: The sandbox makes up versions, addresses and certificates.

- files: ["*private-service-access*"]
  calls: ["networks.get"]
  fields: ["peerings.network", "peerings.stateDetails"]
  reason: They hold a project of Google's choice, and a time.

- files: ["*"]
  calls: ["run.*.services.get"]
  fields: ["uri", "latest*Revision", "creator", "lastModifier"]
  reason: They hold a random suffix, or the caller's name.

- files: ["*secret-version*"]
  calls: ["secretmanager.*.versions.destroy"]
  fields: ["status 404"]
  reason: The delete of the secret, which is recorded next, overtook it.

- files: ["*"]
  calls: ["sqladmin.instances.get"]
  fields: ["ipAddresses.ipAddress", "serviceAccountEmailAddress", "settings.locationPreference.zone", "settings.settingsVersion"]
  reason: Cloud SQL chooses them, or the log hides them.

- files: ["*"]
  calls: ["sqladmin.users.*"]
  fields: ["status 200", "items.host", "items.passwordPolicy"]
  reason: The log hides a user's host in bodies but not in queries, so the two disagree. The sandbox keeps no password status.

- files: ["*"]
  calls: ["*nstanceGroupManagers.listManagedInstances"]
  fields: [managedInstances.instance, managedInstances.name]
  reason: A managed group ends the names of its VMs at random.
