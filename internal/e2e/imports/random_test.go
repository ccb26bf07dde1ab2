package imports

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

// awkwardTexts are those that YAML, the blueprint language or a comparison of URLs might take for something else.
var awkwardTexts = []string{
	"plain words", "\tstarts with a tab\nsecond line\n", " blank at both ends ", "ends in lines\n\n", "\nstarts with a line", "a\r\nb\r\n", "a \n\tb",
	"yes", "off", "null", "~", "0800", "1e3", "0x1F", "1:30", "1_000", "2026-01-02", "<<", "=", "*star", "&and", "#hash", "!bang", "- dash", "a: b",
	"{get_secret: pw}", "{{ ctx.name }}", "${HOME}", `quotes " and ' and \`, "ünï 雪 🙂", "bell\a next\u0085 line\u2028 mark\ufeff",
	"https://example.com/projects/42/global/networks/shop", "10.0.0.2",
}

// awkwardKeys are such keys for the maps that are the user's own.
var awkwardKeys = strings.Fields("team get_secret get_input concat merge type on no null id kind network cost_centre a-b")

// formats has values for the texts whose form the discovery document gives only in words.
var formats = map[string][]string{
	"hostname": {"a.example.com"}, "minCpuPlatform": {"Intel Skylake"}, "requestPath": {"/", "/ready"}, "host": {"example.com"},
	"tags.items": {"web", "db"}, "tags": {"web", "db"}, "targetTags": {"web", "db"}, "sourceTags": {"web", "db"},
	"sourceRanges": {"10.1.0.0/16", "192.0.2.7"}, "destinationRanges": {"10.2.0.0/16"}, "sourceIpRanges": {"192.0.2.0/24"}, "range": {"10.9.0.0/24"},
	"ports": {"80", "8080"}, "timeZone": {"UTC", "Europe/Paris"}, "schedule": {"0 8 * * 1"}, "storageLocations": {"us", "us-central1"},
	"sourceServiceAccounts": {"a@b.iam.gserviceaccount.com"}, "targetServiceAccounts": {"c@b.iam.gserviceaccount.com"}, "email": {"a@b.iam.gserviceaccount.com"},
	"scopes":               {"https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/compute.readonly"},
	"customRequestHeaders": {"X-Place: {client_region}"}, "customResponseHeaders": {"X-Frame-Options: DENY"},
	"diskType": {"ZONE/diskTypes/pd-ssd", "pd-balanced"}, "ipCidrRange": {"/28"}, "terminationTime": {"2040-01-01T00:00:00Z"},
	"kmsKeyName": {"projects/vault/locations/us/keyRings/ring/cryptoKeys/one"}, "publicPtrDomainName": {"a.example.com."},
}

var (
	freeText = regexp.MustCompile(`^(description|value|response|request|headerValue|exactMatch|val)$`)
	// notRandom are the fields that name other objects, which the outlines join up, or that only the server sets.
	notRandom = regexp.MustCompile(`^(id|kind|selfLink|creationTime\w*|\w*[fF]ingerprint|region|zone|users|subnetworks|gatewayIPv4|nameServers|serviceName|status|statusDetails|routeStatus|pscConnectionId|archiveSizeBytes|deactivateTime|deletionTime|` +
		`\w+Ipv6Prefix\w*|ipv6Address|externalIpv6|clientDestinationPort|` +
		`\w*[nN]etwork|networkUrl|natIP|address|IPAddress\w*|\w*[sS]ecurityPolicy|\w*Service|service|target|group|healthChecks?|instanceTemplate|resourcePolicies|ssl(Policy|Certificates)|` +
		`nextHop\w+|source(Disk|Image|Snapshot|Instan\w+|MachineImage|StorageObject)\w*|source|rawDisk|replicaZones|licenses|licenseCodes|` +
		`rawKey|rsaEncryptedKey|sha256|oauth2ClientSecret|accessKey|md5\w+|privateKey|selfManaged|certificate|managed|signedUrlKeyNames|signatureRrdatas)$`)
	noValue = regexp.MustCompile(`UNSPECIFIED|UNKNOWN|INVALID|NAT_AUTO|Unspecified`)
)

// addition is a random field in one of a body's objects.
type addition struct {
	holder object
	name   string
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// sendVaried adds random fields to a call, and takes them away again until the API accepts it.
func (d dice) sendVaried(p *project, c call) error {
	added := d.extend(c.body, requestSchema(p.url(c.path)), "")
	for {
		err := p.send(c)
		if err == nil || len(added) == 0 {
			return err
		}
		d.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
		at := max(0, slices.IndexFunc(added, func(a addition) bool { return strings.Contains(err.Error(), "."+a.name) }))
		delete(added[at].holder, added[at].name)
		added = slices.Delete(added, at, at+1)
	}
}

func requestSchema(url string) string {
	steps := strings.Split(strings.TrimPrefix(url, "/"), "/")
	for _, method := range slices.Concat(apispec.Find("compute", "v1").Methods(), apispec.Find("dns", "v1").Methods()) {
		if method.HTTPMethod == "POST" && slices.EqualFunc(strings.Split(method.Path, "/"), steps, func(a, b string) bool { return a == b || a[0] == '{' }) {
			return method.Request
		}
	}
	return ""
}

// extend gives an object, and those within it, some of the writable fields that they lack. A null keeps a field out.
func (d dice) extend(body object, schema, parent string) (added []addition) {
	fields := apispec.Fields(schema)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field := fields[name]
		switch given, isGiven := body[name]; {
		case isGiven && given == nil:
			delete(body, name)
		case isGiven:
			items, isList := given.([]any)
			if !isList {
				items = []any{given}
			}
			for _, item := range items {
				if inner, isObject := item.(object); isObject && !strings.HasPrefix(field.Type, "{}") {
					added = append(added, d.extend(inner, strings.TrimPrefix(field.Type, "[]"), name)...)
				}
			}
		case !field.OutputOnly && !notRandom.MatchString(name) && d.IntN(5) < 2:
			body[name], added = d.value(field, parent, name), append(added, addition{body, name})
		}
	}
	return added
}

func (d dice) value(field apispec.Field, parent, name string) any {
	if item, isList := strings.CutPrefix(field.Type, "[]"); isList {
		field.Type = item
		return []any{d.value(field, parent, name)}
	}
	if item, isMap := strings.CutPrefix(field.Type, "{}"); isMap {
		field.Type = item
		entries := object{}
		for range 1 + d.IntN(2) {
			if entries[pick(d, awkwardKeys)] = d.value(field, name, "value"); name == "labels" {
				for key := range entries {
					entries[key] = []string{"", "pw", "0800", "yes"}[len(key)%4]
				}
			}
		}
		return entries
	}
	numbers := []int{0, 1, 2, 5, 10, 30, 80, 300, 443, 1500}
	switch enum := slices.DeleteFunc(slices.Clone(field.Enum), noValue.MatchString); {
	case len(enum) > 0:
		return pick(d, enum)
	case field.Type == "boolean":
		return d.IntN(2) == 0
	case field.Type == "integer":
		return pick(d, numbers)
	case field.Type == "int64":
		return strconv.Itoa(pick(d, numbers))
	case field.Type == "number":
		return pick(d, []float64{0, 0.1, 0.5, 0.8, 1})
	case apispec.Fields(field.Type) != nil:
		inner := object{}
		d.extend(inner, field.Type, name)
		return inner
	case formats[parent+"."+name] != nil:
		return pick(d, formats[parent+"."+name])
	case formats[name] != nil:
		return strings.Replace(pick(d, formats[name]), "ZONE", "zones/us-central1-a", 1)
	case freeText.MatchString(name):
		return pick(d, awkwardTexts)
	}
	return "word" + strconv.Itoa(d.IntN(1000))
}
