# Varnish as Upthread's CDN and load balancer. Start it with UPTHREAD_PURGE_KEY in its environment, and give the site
#   UPTHREAD_PURGE_URL=http://this-machine:6081  UPTHREAD_PURGE_HEADERS='{"X-Purge-Key": "that key"}'
# Whatever ends HTTPS in front of it has to set X-Forwarded-For and X-Forwarded-Proto.
vcl 4.1;

import directors;
import std;

probe default {
    .url = "/healthz";
    .interval = 2s;
    .timeout = 5s;
    .window = 3;
    .threshold = 1;
    .initial = 3;
}

backend web1 { .host = "10.0.0.11"; .port = "8000"; }
backend web2 { .host = "10.0.0.12"; .port = "8000"; }
backend live1 { .host = "10.0.0.21"; .port = "8000"; }

sub vcl_init {
    new web = directors.round_robin();
    web.add_backend(web1);
    web.add_backend(web2);
    new live = directors.round_robin();
    live.add_backend(live1);
}

sub vcl_recv {
    if (req.method == "PURGE") {
        # By a key, since behind a proxy every client has the proxy's address.
        if (std.getenv("UPTHREAD_PURGE_KEY") !~ "." || req.http.X-Purge-Key != std.getenv("UPTHREAD_PURGE_KEY")) {
            return (synth(403));
        }
        if (req.http.Cache-Tag !~ "^[\w/:,-]+$"
            || !std.ban("obj.http.Cache-Tag ~ (^|,)(" + regsuball(req.http.Cache-Tag, ",", "|") + ")(,|$)")) {
            return (synth(400));
        }
        return (synth(200));
    }
    if (req.url ~ "^/v1/posts/[^/]+/comments/subscribe") {
        set req.backend_hint = live.backend();
        return (pipe);
    }
    set req.backend_hint = web.backend();
    if ((req.method != "GET" && req.method != "HEAD")
        || req.http.Authorization
        || req.http.Cookie ~ "(^|;)\s*(sessionid|messages)="
        || req.url ~ "^/(v1|media)/") {
        return (pass);
    }
    return (hash);
}

sub vcl_hash {
    hash_data(req.http.X-Forwarded-Proto + " " + req.http.X-Fragment);
}

sub vcl_backend_response {
    if (beresp.http.Cache-Control !~ "^public") {
        set beresp.uncacheable = true;
        set beresp.ttl = 10s;
        return (deliver);
    }
    # The hash and the passes above cover all that a page varies by. Other cookies must not split it.
    set beresp.http.Vary = "Accept-Encoding";
}

sub vcl_backend_error {
    # A machine has died, and the probe has yet to notice.
    if (bereq.retries < 3 && (bereq.method == "GET" || bereq.method == "HEAD")) {
        return (retry);
    }
}

sub vcl_deliver {
    # No cache further out can be purged.
    if (resp.http.Cache-Tag) {
        set resp.http.Cache-Control = "no-cache";
        unset resp.http.Cache-Tag;
    }
}
