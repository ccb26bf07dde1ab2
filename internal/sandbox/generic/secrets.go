package generic

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"maps"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const maxPayload = 64 << 10

func init() {
	showNumber := func(_ service, key string, body object) {
		body["name"] = strings.Replace(body.Str("name"), "/"+projectOf(key)+"/", "/"+core.ProjectNumber(projectOf(key))+"/", 1)
	}
	conducts["secretmanager.Secret"] = conduct{ids: lazy.Compile(`^[-\w]{1,255}$`), prepare: prepareSecret, view: showNumber}
	conducts["secretmanager.SecretVersion"] = conduct{
		key: func(_ *call, container, id string, _ object) string {
			return idOf(versionKey(parentOf(container+"/"+id), id))
		},
		locate: func(c *call, key string) string { return c.findVersion(parentOf(key), idOf(key)) },
		view: func(s service, key string, body object) {
			if showNumber(s, key, body); passed(body, "scheduledDestroyTime") {
				body.Merge(object{"state": destroyed, "destroyTime": body["scheduledDestroyTime"], "scheduledDestroyTime": nil})
			}
		},
		prepare: func(_ *call, key string, body, _ object) error {
			body["name"] = nameOf(parentOf(key)) + "/versions/" + body.Str(private+".number")
			return nil
		},
	}
	maps.Copy(methods, map[string]method{
		"secretmanager.secrets.addVersion": addVersion,
		"secretmanager.versions.get":       (*call).get,
		"secretmanager.versions.list":      (*call).list,
		"secretmanager.versions.access":    accessVersion,
		"secretmanager.versions.enable":    setVersionState(enabled),
		"secretmanager.versions.disable":   setVersionState(disabled),
		"secretmanager.versions.destroy":   setVersionState(destroyed),
	})
}

func prepareSecret(c *call, key string, body, old object) error {
	if mask, _ := c.mask(); c.Body.Has("ttl") && (old == nil || strings.Contains(mask, "ttl")) {
		if err := checkDuration(c.Body, "ttl", time.Minute, 36500*day); err != nil {
			return err
		}
		body["expireTime"] = timestamp(time.Now().Add(duration(c.Body, "ttl")))
	}
	for alias := range body.Obj("versionAliases") {
		if c.Lookup(versionKey(key, fmt.Sprint(body.Obj("versionAliases")[alias]))) == nil {
			return invalid("The alias '%s' names a version that does not exist.", alias)
		}
	}
	regional := c.Params["locationsId"] != ""
	return cmp.Or(
		body.Check(regional || old != nil || body.Count("replication.automatic", "replication.userManaged.replicas") == 1, "replication", "It must be automatic, or list replicas."),
		core.CheckLabels(body.Obj("labels")),
	)
}

// versionKey counts down, so that lists start with the newest.
func versionKey(secret, number string) string {
	n, _ := strconv.Atoi(number) // What is no number names no version.
	return fmt.Sprintf("%s/versions/%09d", secret, 999_999_999-n)
}

// findVersion takes a number, an alias or latest, which is the newest whatever its state.
func (s service) findVersion(secret, id string) string {
	if number := s.read(secret).Obj("versionAliases")[id]; number != nil {
		id = fmt.Sprint(number)
	} else if id == "latest" {
		id = strconv.Itoa(len(s.Paths(keyBelow + secret)))
	}
	return versionKey(secret, id)
}

func checksum(data []byte) string {
	return fmt.Sprint(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
}

func addVersion(c *call) (any, error) {
	secret, err := c.existing()
	if err != nil {
		return nil, err
	}
	data, err := decodeBytes(c.Body, "payload.data")
	checked := c.Body.Has("payload.dataCrc32c")
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0 || len(data) > maxPayload:
		return nil, invalid("The payload must have 1 to %d bytes, not %d.", maxPayload, len(data))
	case checked && fmt.Sprint(c.Body.Get("payload.dataCrc32c")) != checksum(data):
		return nil, invalid("The checksum does not match the payload.")
	}
	number := strconv.Itoa(len(c.Paths(keyBelow+secret.Path)) + 1)
	kept := object{"number": number, "data": base64.StdEncoding.EncodeToString(data)}
	if utf8.Valid(data) { // Config.Seal looks for a secret's own text.
		kept = object{"number": number, "text": string(data)}
	}
	body := object{private: kept, "clientSpecifiedPayloadChecksum": checked}
	body["replicationStatus"] = secret.Object()["replication"]
	key, err := c.addChild(secret.Path, "versions", number, body)
	if err != nil {
		return nil, err
	}
	c.Synchronous = true
	return c.show(c.Lookup(key), c.Method.Response), nil
}

func accessVersion(c *call) (any, error) {
	r, err := c.existing()
	if err != nil {
		return nil, err
	}
	version, kept := c.show(r, c.schema), r.Object().Obj(private)
	data, err := decodeBytes(kept, "data")
	data = append(data, kept.Str("text")...)
	return object{"name": version["name"], "payload": object{"data": data, "dataCrc32c": checksum(data)}},
		cmp.Or(need(version["state"] == enabled, "Secret Version [%s] is in %s state.", version["name"], version["state"]), err)
}

func setVersionState(state string) method {
	return setter(func(c *call, key string, body object) error {
		delay := duration(c.read(parentOf(key)), "versionDestroyTtl")
		body.Merge(object{"state": state, "scheduledDestroyTime": nil})
		if state == destroyed && delay > 0 {
			body["state"], body["scheduledDestroyTime"] = disabled, timestamp(time.Now().Add(delay))
		} else if state == destroyed {
			body.Merge(object{"destroyTime": timestamp(time.Now()), private: object{"data": nil, "text": nil}})
		}
		return need(c.show(c.Lookup(key), c.schema)["state"] != destroyed, "Secret Version [%s] is destroyed.", body["name"])
	})
}
