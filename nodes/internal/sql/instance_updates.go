package sql

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// restarting are the fields whose change may restart the server.
var restarting = strings.Fields(`databaseVersion maintenanceVersion settings.tier settings.edition settings.databaseFlags settings.availabilityType
	settings.dataCacheConfig settings.locationPreference settings.activationPolicy settings.backupConfiguration.binaryLogEnabled
	settings.backupConfiguration.pointInTimeRecoveryEnabled ` + privateNetwork)

func judgeInstance(change fields.Change, live, _ object) (verdict lifecycle.Verdict) {
	was, wanted := fields.Text(change.Old), fields.Text(change.New)
	switch path := change.Path.Pattern(); {
	case !fields.Known(wanted):
	case path == "databaseVersion" && (change.Drift || strings.HasPrefix(was, wanted+"_")), path == "maintenanceVersion" && change.Drift:
		verdict.Ignore = true // GCP advances it by itself
	case path == "databaseVersion" && (engineOf(was) != engineOf(wanted) || slices.Compare(numbersIn(wanted), numbersIn(was)) < 0):
		verdict.Replace, verdict.Because = true, "a database can only be upgraded"
	case path == "settings.dataDiskSizeGb" && slices.Compare(numbersIn(wanted), numbersIn(was)) < 0:
		if verdict.Ignore = change.Drift; !change.Drift { // it grows by itself
			verdict.Refuse = "its disk has " + was + " GB and cannot shrink; give at least that"
		}
	case change.New == nil && fields.Under(privateNetwork, path) && fields.Get(live, privateNetwork) != nil:
		verdict.Refuse = "GCP cannot take away its private address; keep its network"
	case path == "settings.ipConfiguration.ipv4Enabled" && change.New == false:
		verdict.Outage = "its public address goes"
	}
	if fields.Under(change.Path.Pattern(), restarting...) {
		verdict.Outage = "the server restarts for it"
	}
	return verdict
}

// engineOf returns MYSQL, POSTGRES or SQLSERVER.
func engineOf(version string) string {
	engine, _, _ := strings.Cut(version, "_")
	return engine
}

func numbersIn(text string) (numbers []int) {
	for word := range strings.SplitSeq(text, "_") {
		if number, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// administrators are the users that each engine starts with.
var administrators = map[string]object{"MYSQL": {"name": "root", "host": "%"}, "POSTGRES": {"name": "postgres"}, "SQLSERVER": {"name": "sqlserver"}}

// setRootPassword changes that user, since only an insert takes the field.
func setRootPassword(e lifecycle.Edit) []gcp.Request {
	administrator := administrators[engineOf(fields.String(e.Live, "databaseVersion"))]
	return []gcp.Request{callUser(http.MethodPut, e.Ref.Child("users", ""), administrator, fields.Merge(administrator, object{"password": e.Next[rootPassword]}))}
}
