package signature

import "testing"

func TestTemplate(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ kind, message, want string }{
		{"", "lease expired at 2025-02-03 10:15:02.310 after 3.5s", "lease expired at <*> after <*>"},
		{"", "volume 0a1b2c3d-1111-4222-8333-444455556666 is busy", "volume <*> is busy"},
		{"", "no route to 192.0.2.7:8080 or fe80::1", "no route to <*> or <*>"},
		{"", "lookup of db.example.com and broker:41234", "lookup of <*> and <*>"},
		{"", "GET https://example.com/a?b=1 was slow", "GET <*> was slow"},
		{"", "login as deploy@cache was slow", "login as deploy@<*> was slow"},
		{"", "pod web-bcdfg on node4 wrote blk_-1073_44", "pod <*> on <*> wrote <*>"},
		{"", "object Cart@1b6d3586 at 0x7f3a", "object Cart@<*> at <*>"},
		{"", "cannot open /home/ci/work/config.yaml", "cannot open <*>config.yaml"},
		{"", `cannot open C:\Users\ci\AppData`, "cannot open <*>"},
		{"", "cannot remove /tmp/tmpk3j_x9.json", "cannot remove <*>"},
		{"", `"Handle" is not a valid URL`, `"<*>" is not a valid URL`},
		{"", `agent says: "disk state differs from plan-0b7d3a61"`, `agent says: "disk state differs from <*>"`},
		{"", "cart cus_kTqBwZnRxe and xqzvkwjbtnfdhg of session pXvKwQzd", "cart <*> and <*> of session <*>"},
		{"", "lease kTq-BwZn_RxeJpV of /app/CkqZwXeB.js is over", "lease <*> of <*> is over"},
		{"", "order JvtQlxbw4pKfzd is closed", "order <*> is closed"},
		{"", "no rate for Friday, 7 February 2025 in the table", "no rate for <*> in the table"},
		{"", "closed on the 2nd of June, since Dec. 9, 2024 at 4:05 PM", "closed on the <*>, since <*>"},
		{"", "stale since Mon Feb 03 2025 10:15:02 GMT+0100 (Central European Standard Time) or Sunday", "stale since <*> or <*>"},
		{"", "cannot load https://example.com/assets/Cart-C_x-kQzW.js?v=1", "cannot load <*>Cart<*>"},
		{"", "cannot load /srv/chunk-QZKWXHTR.mjs, Cart-D4fk9aLp.css or main.3f2a1b9c.chunk.js", "cannot load <*>chunk<*>, Cart<*> or main<*>"},
		{"", "shop.Cart$ByteBuddy$uWqLxPzm is no shop.Till_$$_jvstabc_f", "shop.Cart<*> is no shop.Till<*>"},
		{"", "no shop.Cart$MockitoMock$aBcDeFgH.total() in shop.Till$$Lambda/0x0007f@1b6d", "no shop.Cart<*>.total() in shop.Till<*>"},
		{"", "stale element (Session info: MicrosoftEdge=120.0) Build info: version: '4.1'", "stale element <*>"},
		{"", "expected 200 rows but got 404 rows", "expected <*> rows but got <*> rows"},
		{"", "expected: <300> but was: <400>", "expected: <<*>> but was: <<*>>"},
		{"", "expected a response in 500 ms", "expected a response in <*> ms"},

		{"", "Status expected:<201> but was:<409>", "Status expected:<201> but was:<409>"},
		{"", "assert 502 == 200", "assert 502 == 200"},
		{"", "XMLHttpRequest, getDbUrlById, SSLCtxConfig and ECONNREFUSED", "XMLHttpRequest, getDbUrlById, SSLCtxConfig and ECONNREFUSED"},
		{"", "no page-UserList.js or core-polyfill.js", "no page-UserList.js or core-polyfill.js"},
		{"", "X-Forwarded-For, SSL_CTX_set_tlsext and Py_XDECREF", "X-Forwarded-For, SSL_CTX_set_tlsext and Py_XDECREF"},
		{"", "May not run in March", "May not run in March"},
		{"", "[Errno 111] refused, HTTP 503, exit code 137, signal 9", "[Errno 111] refused, HTTP 503, exit code 137, signal 9"},
		{"", "404 Not Found", "404 Not Found"},
		{"", "ORA-00942 with error 0x80070005", "ORA-00942 with error 0x80070005"},
		{"", "x509 and utf-8 in HiveServer2", "x509 and utf-8 in HiveServer2"},
		{"", "unknown column 'price'", "unknown column 'price'"},
		{"", "read/write doesn't work", "read/write doesn't work"},
		{"", "no libssl.so.1.1 for package python3.9", "no libssl.so<*> for package python3.9"},
		{"", "Cannot find module './config/db'", "Cannot find module '<*>db'"},
		{"", "No such file or directory: 'ffmpeg'", "No such file or directory: 'ffmpeg'"},
		{"", `pull image "example.com/shop/api:1.2"`, `pull image "<*>api<*>"`},
		{"", "dial 192.0.2.7:5432 and https://example.com/v1/users/17?a=b", "dial <*>5432 and <*>users<*>"},
		{"KeyError", "'price'", "KeyError: 'price'"},
	} {
		f := Failure{Kind: c.kind, Message: c.message}
		if got := f.Template(); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.message, got, c.want)
		}
	}
}
