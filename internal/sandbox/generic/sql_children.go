package generic

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// sqlEngines tell what an instance starts with.
var sqlEngines = map[string]struct{ admin, databases, charset, collation string }{
	"MYSQL":     {"root", "information_schema mysql performance_schema sys", "utf8mb4", "utf8mb4_0900_ai_ci"},
	"POSTGRES":  {"postgres", "postgres", "UTF8", "en_US.UTF8"},
	"SQLSERVER": {"sqlserver", "master model msdb tempdb", "", "SQL_Latin1_General_CP1_CI_AS"},
}

func init() {
	linkToInstance := func(c *call, _ string, w *core.Work, body object) {
		body["targetLink"] = link(c.Method, parentOf(w.Target))
	}
	conducts["sqladmin.Database"] = conduct{admit: admitSQLChild, prepare: prepareDatabase}
	conducts["sqladmin.User"] = conduct{
		admit: admitSQLChild, prepare: prepareUser, operation: linkToInstance, instant: true,
		key: func(c *call, container, name string, body object) string {
			if sqlEngine(c.read(parentOf(container+"/"))) == "MYSQL" {
				body["host"] = strings.ToLower(cmp.Or(body.Str("host"), "%"))
				if short, _, isEmail := strings.Cut(name, "@"); isEmail && (body["type"] == "CLOUD_IAM_USER" || body["type"] == "CLOUD_IAM_SERVICE_ACCOUNT") {
					body["iamEmail"], name = name, short
				}
			}
			body.Fill(object{"host": ""})
			return strings.TrimSuffix(name+"@"+body.Str("host"), "@")
		},
		locate: func(c *call, key string) string { return c.findUser(key, c.Query.Get("host")) },
	}
	for plural, kind := range map[string]string{"users": "sql#usersList", "databases": "sql#databasesList"} {
		methods["sqladmin."+plural+".list"] = func(c *call) (any, error) {
			answer, err := c.list()
			if err == nil {
				core.AsObject(answer)["kind"] = kind
			}
			return answer, err
		}
	}
}

func admitSQLChild(c *call) error {
	if c.read(parentOf(c.container()+"/")).Str("settings.activationPolicy") == "NEVER" {
		return invalid("Invalid request since instance is not running.")
	}
	return c.checkParent(false)
}

// populateSQL gives a new instance its administrator and system databases, and any instance its rootPassword.
func (c *call) populateSQL(key string, body object, isNew bool) error {
	engine, host := sqlEngines[sqlEngine(body)], ""
	if sqlEngine(body) == "MYSQL" {
		host = "%"
	}
	add := func(plural string, child object) error {
		k := &call{service: c.service, Call: c.Call, collection: collectionAt(c.Method.Document, plural)}
		_, err := k.add(key+"/"+plural, child.Str("name"), child, core.BySandbox)
		return err
	}
	if isNew && engine.admin != "" {
		err := add("users", object{"name": engine.admin, "host": host})
		for name := range strings.FieldsSeq(engine.databases) {
			err = cmp.Or(err, add("databases", object{"name": name, "charset": engine.charset, "collation": engine.collation}))
		}
		if err != nil {
			return err
		}
	}
	if admin := c.findUser(key+"/users/"+engine.admin, host); c.Body.Str("rootPassword") != "" && c.Lookup(admin) != nil {
		c.rewrite(admin, func(user object) { user.Ensure(private)["password"] = c.Body["rootPassword"] })
	}
	return nil
}

func prepareDatabase(c *call, key string, body, _ object) error {
	body["instance"] = idOf(parentOf(key))
	engine := sqlEngines[sqlEngine(c.read(parentOf(key)))]
	if body.Str("charset") == "" {
		body["charset"] = engine.charset
	}
	if charset := body.Str("charset"); engine.admin == "root" && body.Str("collation") == "" && !strings.EqualFold(charset, engine.charset) {
		body["collation"] = strings.ToLower(charset) + "_general_ci"
	}
	body["collation"] = cmp.Or(body.Str("collation"), engine.collation)
	return nil
}

func prepareUser(c *call, key string, body, old object) error {
	body["instance"] = idOf(parentOf(key))
	if old != nil { // Even a PUT keeps what it leaves out.
		body.Fill(old)
		body.CopyFrom(old, "host")
	}
	if short, _, isEmail := strings.Cut(body.Str("iamEmail"), "@"); isEmail {
		body["name"] = short
	}
	if c.Body.Has("password") {
		body.Ensure(private)["password"] = c.Body["password"]
	}
	return nil
}

// findUser adds the host to a key that ends in a user's name. With no host, any will do.
func (s service) findUser(key, host string) string {
	if host != "" {
		return key + "@" + escape(strings.ToLower(host))
	}
	for _, path := range s.Paths(keyBelow + parentOf(key)) {
		if strings.HasPrefix(path, key) && escape(s.read(path).Str("name")) == idOf(key) {
			return path
		}
	}
	return key
}

// SQLPassword gives the password of a Cloud SQL user, which is empty if it has none.
func SQLPassword(cloud *core.Cloud, project, instance, user, host string) (password string, exists bool) {
	_ = cloud.Transact(func() error { // It fails only once the cloud is closed.
		s := service{Cloud: cloud}
		body := s.read(s.findUser(keyPrefix+"sqladmin/projects/"+project+"/instances/"+instance+"/users/"+escape(user), host))
		password, exists = body.Str(private+".password"), body != nil
		return nil
	})
	return password, exists
}
