package generic

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const keySQLInstances = keyPrefix + "sqladmin:projects/*/instances/*"

func init() {
	conducts["sqladmin.DatabaseInstance"] = conduct{
		ids: lazy.Compile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`), fixed: []string{"region", "diskEncryptionConfiguration.kmsKeyName"},
		defaults: parse(`{
			"databaseVersion": "MYSQL_8_0", "region": "us-central1", "backendType": "SECOND_GEN",
			"settings": {
				"kind": "sql#settings", "activationPolicy": "ALWAYS", "availabilityType": "ZONAL", "pricingPlan": "PER_USE", "edition": "ENTERPRISE",
				"dataDiskType": "PD_SSD", "dataDiskSizeGb": "10", "storageAutoResize": true, "storageAutoResizeLimit": "0",
				"connectorEnforcement": "NOT_REQUIRED", "replicationType": "SYNCHRONOUS", "deletionProtectionEnabled": false,
				"ipConfiguration": {"ipv4Enabled": true, "requireSsl": false, "sslMode": "ALLOW_UNENCRYPTED_AND_ENCRYPTED"},
				"backupConfiguration": {
					"kind": "sql#backupConfiguration", "enabled": false, "startTime": "12:00", "transactionLogRetentionDays": 7,
					"backupRetentionSettings": {"retainedBackups": 7, "retentionUnit": "COUNT"}
				}
			}}`),
		prepare: prepareSQLInstance,
		view: func(s service, key string, body object) {
			body["replicaNames"] = core.AsList(s.replicasOf(key))
			body.Prune()
		},
		beforeDelete: func(c *call, r *core.Resource) error {
			if r.Object().Bool("settings.deletionProtectionEnabled") {
				return core.BadRequest("protectedInstance", "The instance is protected. Disable its deletion protection first.")
			}
			return r.Object().Check(c.replicasOf(r.Path) == nil, "replicaNames", "An instance cannot be deleted before its replicas.")
		},
		missing: func(*call, string) error {
			return core.Errorf(http.StatusNotFound, "instanceDoesNotExist", "The Cloud SQL instance does not exist.")
		},
		taken: func(*core.Resource) error {
			return core.Errorf(http.StatusConflict, "instanceAlreadyExists", "The Cloud SQL instance already exists.")
		},
	}
	methods["sqladmin.instances.restart"] = setter(func(c *call, _ string, _ object) error {
		c.operationType = "RESTART"
		return nil
	})
}

// sqlEngine is MYSQL, POSTGRES or SQLSERVER.
func sqlEngine(instance object) string {
	engine, _, _ := strings.Cut(instance.Str("databaseVersion"), "_")
	return engine
}

func (s service) replicasOf(key string) (names []string) {
	for _, other := range s.Paths(keySQLInstances) {
		if s.read(other)["masterInstanceName"] == projectOf(key)+":"+idOf(key) {
			names = append(names, idOf(other))
		}
	}
	return names
}

func prepareSQLInstance(c *call, key string, body, old object) error {
	if c.Method.Verb() == "restart" {
		return nil
	}
	zones := c.compute().Zones(body.Str("region"))
	if zones == nil {
		return core.Invalid("region", body["region"], "There is no such region.")
	}
	if old != nil {
		if err := checkSQLChange(c, body, old); err != nil {
			return err
		}
	}
	body.Fill(object{"settings": object{"locationPreference": object{"kind": "sql#locationPreference", "zone": zones[0]}}})
	body.Merge(object{
		"connectionName": c.Project() + ":" + body.Str("region") + ":" + idOf(key), "gceZone": body.Get("settings.locationPreference.zone"),
		"serviceAccountEmailAddress": "p" + core.ProjectNumber(c.Project()) + "-" + core.StableID(key)[4:] + "@gcp-sa-cloud-sql" + accountDomain,
		"instanceType":               "CLOUD_SQL_INSTANCE", "settings": object{"settingsVersion": strconv.Itoa(old.Int("settings.settingsVersion") + 1)},
	})
	if name := body.Str("masterInstanceName"); name != "" {
		name = name[strings.LastIndex(name, ":")+1:]
		primary := c.container() + "/" + name
		body["instanceType"], body["masterInstanceName"] = "READ_REPLICA_INSTANCE", c.Project()+":"+name
		if c.Lookup(primary) == nil {
			return c.missing(primary)
		} else if err := c.checkIdle(primary); err != nil {
			return err
		}
	}
	if err := c.assignSQLAddresses(key, body, old); err != nil {
		return err
	}
	return c.populateSQL(key, body, old == nil)
}

func checkSQLChange(c *call, body, old object) error {
	const version, network = "settings.settingsVersion", "settings.ipConfiguration.privateNetwork"
	if c.Body.Has(version) && c.Body.Int(version) != old.Int(version) {
		return core.Errorf(http.StatusPreconditionFailed, "staleData", "The settings have changed since version %d.", c.Body.Int(version))
	}
	body.Fill(object{"settings": object{"locationPreference": old.Get("settings.locationPreference")}})
	same := body["databaseVersion"] == old["databaseVersion"]
	return cmp.Or(
		body.Check(c.Method.Verb() != "update" || c.Body.Has(version), version, "An update needs it."),
		body.Check(body.Str(network) != "" || old.Str(network) == "", network, "It cannot be removed."),
		body.Check(body.Int("settings.dataDiskSizeGb") >= old.Int("settings.dataDiskSizeGb"), "settings.dataDiskSizeGb", "The disk cannot shrink."),
		body.Check(sqlEngine(body) == sqlEngine(old) && slices.Compare(numbersIn(body.Str("databaseVersion")), numbersIn(old.Str("databaseVersion"))) >= 0,
			"databaseVersion", "It can only be upgraded."),
		body.Check(same || core.Equal(body["settings"], old["settings"]), "databaseVersion", "An upgrade cannot be combined with other changes."),
	)
}

var digits = regexp.MustCompile(`\d+`)

// numbersIn gives what a version is compared by.
func numbersIn(version string) (numbers []int) {
	for _, text := range digits.FindAllString(version, -1) {
		n, _ := strconv.Atoi(text) // An overflow gives the largest.
		numbers = append(numbers, n)
	}
	return numbers
}

func (c *call) assignSQLAddresses(key string, body, old object) error {
	config := body.Obj("settings.ipConfiguration")
	var addresses []any
	if config.Bool("ipv4Enabled") {
		addresses = append(addresses, object{"type": "PRIMARY", "ipAddress": madeUpAddress("198.19", key)})
	}
	if reference := config.Str("privateNetwork"); reference != "" {
		network, _ := c.findNetwork(c.Project(), reference)
		if c.connection(network) == nil && network != old.Str(private+".network") {
			return invalid("Incorrect Service Networking config for instance %s: NETWORK_NOT_PEERED.", idOf(key))
		} else if c.connection(network) != nil {
			c.rewrite(connectionKey(network), func(connection object) { connection.Ensure(private)["used"] = true })
		}
		body.Ensure(private)["network"] = network
		addresses = append(addresses, object{"type": "PRIVATE", "ipAddress": madeUpAddress("10.77", key)})
	}
	body["ipAddresses"] = addresses
	return config.Check(addresses != nil || config.Bool("pscConfig.pscEnabled"), "ipv4Enabled", "An instance needs a public address, a private one or Private Service Connect.")
}
