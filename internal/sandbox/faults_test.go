package sandbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const requestID = "?requestId=11111111-2222-3333-4444-555555555555"

// frozen operations end only when the test says so.
var frozen = sandbox.Options{Latency: time.Hour}

func (c client) finishAll() {
	for _, scope := range []string{"global/", region, zone} {
		list := c.get(scope + "operations")
		for i := 0; list.at(fmt.Sprint("items.", i)) != ""; i++ {
			if err := c.Finish(list.at(fmt.Sprint("items.", i, ".name"))); err != nil {
				c.Fatal(err)
			}
		}
	}
}

func TestUnfinishedOperations(t *testing.T) {
	c := start(t, frozen)
	route := func(name string) string {
		return `POST& global/routes {"name":"` + name + `","destRange":"8.0.0.0/8","nextHopIp":"10.128.0.9"}`
	}
	c.run(`
		POST& global/networks {"name":"n","autoCreateSubnetworks":false} => status=RUNNING
		POST& global/firewalls {"name":"f","network":"global/networks/n","allowed":[{"IPProtocol":"tcp"}]} => 400 resourceNotReady
		DELETE& global/networks/n => 400 resourceNotReady
		POST& ` + zone + `instances ` + vm("a") + `
		GET ` + zone + `instances/a => status=STAGING
		PUT /sandbox/behaviors/hide-unfinished
		GET ` + zone + `instances/a => 404 notFound
		` + route("one") + `
		` + route("two") + ` => 400 badRequest
		POST& global/networks/default/addPeering {"name":"p","peerNetwork":"global/networks/n","autoCreateRoutes":true} => 400 badRequest`)
	c.finishAll()

	// Two writers hold the same fingerprint, and the second loses inside its operation.
	tags := func(tag string) reply {
		return c.send("POST", zone+"instances/a/setTags", `{"items":["`+tag+`"],"fingerprint":"42WmSpB8rSM="}`)
	}
	first, second := tags("first"), tags("second")
	c.run(`GET ` + zone + `instances/a => tags.items=
		` + route("two"))
	waited := make(chan reply)
	go func() {
		r, _ := c.try("POST", second.at("selfLink")+"/wait", "")
		waited <- r
	}()
	if c.Finish(first.at("name")) != nil || c.Finish(second.at("name")) != nil {
		t.Fatal("cannot finish")
	}
	if got := (<-waited).outcome(); got != "CONDITION_NOT_MET" {
		t.Errorf("the second writer got %s", got)
	}
	c.run(`GET ` + zone + `instances/a => tags.items=[first]
		PUT /sandbox/behaviors/early-wait
		POST& <global/operations?filter=status%3DRUNNING items.0.selfLink>/wait => status=RUNNING`)
}

func TestRequestID(t *testing.T) {
	c := start(t, sandbox.Options{Latency: time.Millisecond})
	insert := "POST " + zone + "instances" + requestID + " " + vm("a")
	c.run(`
		POST global/addresses?requestId=1 {"name":"a"} => 400 invalid
		POST /sandbox/faults stock-out,n=1
		` + insert + ` => ZONE_RESOURCE_POOL_EXHAUSTED; httpErrorStatusCode=503
		` + insert + ` => ZONE_RESOURCE_POOL_EXHAUSTED`)
	c.wantResources()
	c.run(`
		PUT /sandbox/behaviors/retry-failed-requests
		` + insert + `
		` + insert + ` => targetId=<` + zone + `instances/a id>
		PUT /sandbox/behaviors/forget-requests
		` + insert + ` => 409 alreadyExists
		PUT /sandbox/behaviors/late-errors
		` + insert + ` => RESOURCE_ALREADY_EXISTS`)
	c.wantResources("compute#instance a")
}

func TestLimits(t *testing.T) {
	start(t, sandbox.Options{Quotas: map[string]int{"CPUS": 3}}).run(`
		POST ` + zone + `instances ` + vm("a") + `
		POST ` + zone + `instances ` + vm("b") + ` => QUOTA_EXCEEDED
		POST ` + zone + `instances/a/stop
		POST ` + zone + `instances ` + vm("b") + `
		PUT /sandbox/behaviors/early-errors
		POST ` + zone + `instances/a/start => 403 quotaExceeded`)
	start(t, sandbox.Options{RateLimit: 1}).run(`
		GET global/networks
		GET global/networks => 403 rateLimitExceeded
		POST& global/addresses {"name":"a"}
		GET /sandbox/stats => requests=3; mutations=1`)
	start(t, sandbox.Options{MaxOperations: 1, Latency: time.Hour}).run(`
		POST& global/addresses {"name":"a"}
		POST& global/addresses {"name":"b"} => 403 rateLimitExceeded; error.details.0.reason=CONCURRENT_OPERATIONS_QUOTA_EXCEEDED
		POST& ` + region + `addresses {"name":"b"}`)
	c := start(t, sandbox.Options{OperationTTL: time.Nanosecond})
	c.run("GET " + c.send("POST", "global/addresses", `{"name":"a"}`).at("selfLink") + " => 404 notFound\nGET global/addresses/a")
}

func TestBehaviors(t *testing.T) {
	const dnsZone = `POST managedZones?clientOperationId=1 {"name":"z","dnsName":"z."}`
	for behavior, script := range map[sandbox.Behavior]string{
		sandbox.InstantOperations:       `POST& global/addresses {"name":"a"} => status=DONE`,
		sandbox.KeepInsertLabels:        `POST global/addresses {"name":"a","labels":{"k":"v"}}` + "\nGET global/addresses/a => labels.k=v",
		sandbox.FixedMTU:                `PATCH global/networks/default {"mtu":1500} => 400 invalid`,
		sandbox.LiveScheduling:          "POST " + zone + "instances " + vm("a") + "\nPOST " + zone + `instances/a/setScheduling {"automaticRestart":false}`,
		sandbox.DropUnknownFields:       `POST global/addresses {"name":"a","future":1}` + "\nGET global/addresses/a => future=",
		sandbox.RefuseUnknownFields:     `POST global/addresses {"name":"a","future":1} => 400 invalid`,
		sandbox.SmallPages:              `GET global/firewalls => items.#=2`,
		sandbox.DNSDeduplicates:         dnsZone + "\n" + dnsZone,
		sandbox.DNSRefusesRepeats:       dnsZone + "\nDELETE managedZones/z?clientOperationId=1 => 409 alreadyExists",
		sandbox.ZoneDescriptionRequired: dnsZone + " => 400 required",
		sandbox.CNAMEConflict409:        dnsZone + "\n" + `POST managedZones/z/rrsets {"name":"z.","type":"CNAME","rrdatas":["a."]} => 409 cnameResourceRecordSetConflict`,
		sandbox.ObjectWriteLimit:        "POST /upload/storage/v1/b/demo/o?name=a 1\nPOST /upload/storage/v1/b/demo/o?name=a 2 => 429 rateLimitExceeded",
	} {
		t.Run(string(behavior), func(t *testing.T) {
			start(t, sandbox.Options{Behaviors: []sandbox.Behavior{behavior}}, "future").run(script)
		})
	}

	c := start(t, sandbox.Options{Latency: time.Hour, Behaviors: []sandbox.Behavior{sandbox.ExclusiveInstances, sandbox.ExclusiveNetworks}})
	c.run("POST& " + zone + "instances " + vm("a"))
	c.finishAll()
	c.run(`
		POST& ` + zone + `instances/a/stop
		POST& ` + zone + `instances/a/stop => 400 resourceNotReady
		DELETE& global/firewalls/default-allow-ssh
		DELETE& global/firewalls/default-allow-rdp => 400 resourceNotReady`)
}

func TestFaults(t *testing.T) {
	for kind, want := range map[string]struct {
		outcome string // empty for a cut connection
		lands   bool
	}{
		"401": {"401 authError", false}, "permission": {"403 forbidden", false}, "rate-limit": {"403 rateLimitExceeded", false},
		"api-disabled": {"403 accessNotConfigured", false}, "429": {"429 rateLimitExceeded", false}, "500": {"500 internalError", false},
		"502": {"502 badGateway", false}, "503": {"503 backendError", false}, "not-ready": {"400 resourceNotReady", false},
		"busy": {"400 badRequest", false}, "quota": {"QUOTA_EXCEEDED", false}, "reset": {"", false}, "drop-reply": {"", true},
		"error-after": {"503 backendError", true}, "slow,delay=1ms": {"ok", true},
	} {
		t.Run(kind, func(t *testing.T) {
			c := start(t, sandbox.Options{})
			c.run("POST /sandbox/faults " + kind + ",skip=1,n=1,method=post,path=/disks$")
			c.run("POST global/addresses {\"name\":\"other\"}\nPOST " + zone + `disks {"name":"skipped"}`)
			r, err := c.try("POST", zone+"disks", `{"name":"d"}`)
			if got := c.await(r).outcome(); (err != nil) != (want.outcome == "") || err == nil && got != want.outcome {
				t.Errorf("got %s and error %v, want %q", got, err, want.outcome)
			}
			if landed := c.get(zone+"disks/d").status == http.StatusOK; landed != want.lands {
				t.Errorf("landed is %v", landed)
			}
			c.run("POST " + zone + `disks {"name":"later"}` + "\nGET /sandbox/faults/1 => hits=1")
		})
	}
}

func TestSeedRepeats(t *testing.T) {
	pattern := func(seed uint64) (statuses string) {
		c := start(t, sandbox.Options{Seed: seed, Faults: []sandbox.Fault{{Kind: sandbox.Unavailable, Probability: 0.5}}})
		for range 40 {
			statuses += fmt.Sprint(c.get("global/networks").status, " ")
		}
		return statuses
	}
	if a := pattern(1); a != pattern(1) || a == pattern(2) || !strings.Contains(a, "200") || !strings.Contains(a, "503") {
		t.Errorf("seed 1 gave %s", a)
	}
}

func TestHolds(t *testing.T) {
	for _, test := range []struct{ kind, end, whileHeld, after string }{
		{"hold-before", "release", "404 notFound", "ok"},
		{"hold-before", "drop", "404 notFound", "404 notFound"},
		{"hold-after", "release", "ok", "ok"},
		{"hold-after", "drop", "ok", "ok"},
	} {
		c := start(t, sandbox.Options{})
		c.run("POST /sandbox/faults " + test.kind + ",mutations => id=1")
		answered := make(chan error)
		go func() {
			_, err := c.try("POST", zone+"disks", `{"name":"d"}`)
			answered <- err
		}()
		c.run(`GET /sandbox/faults/1/wait => call=compute.disks.insert; body.name=d
		GET ` + zone + `disks/d => ` + test.whileHeld + `
		POST /sandbox/faults/1/` + test.end + `
		GET ` + zone + `disks/d => ` + test.after)
		if err := <-answered; (err != nil) != (test.end == "drop") {
			t.Errorf("%v: the client got %v", test, err)
		}
	}
}

func TestBadSpecsAreExplained(t *testing.T) {
	for spec, want := range map[string]string{
		"teapot": "use one of 401", "503,p=2": "at most 1", "503,p=NaN": "at most 1", "503,n=x": "whole number", "503,colour=red": "use one of p",
		"503,path=(": "missing closing", "slow": "slow,delay=5s",
	} {
		if _, err := sandbox.ParseFault(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
	for spec, want := range map[string]string{"CPUS": "METRIC=LIMIT", "GPUS=1": "use one of"} {
		if _, _, err := sandbox.ParseQuota(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestToken(t *testing.T) {
	c := start(t, sandbox.Options{RequireToken: true})
	c.run("GET global/networks => 401 authError")
	config := clientcredentials.Config{TokenURL: c.URL() + "/token", AuthStyle: oauth2.AuthStyleInParams}
	response, err := config.Client(t.Context()).Get(c.URL() + "/compute/v1/projects/demo/global/networks")
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Errorf("with a token: %s", response.Status)
	}
}
