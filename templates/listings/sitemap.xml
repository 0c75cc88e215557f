<?xml version="1.0" encoding="UTF-8"?>
<{{ root }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path, changed in pages %}
<{{ tag }}><loc>{{ origin }}{{ path }}</loc>{% if changed %}<lastmod>{{ changed.date() }}</lastmod>{% endif %}</{{ tag }}>
{% endfor %}
</{{ root }}>
