import re

from django.contrib import admin
from django.urls import reverse

from accounts.models import Site


def test_every_page_of_the_admin_is_one_click_from_its_front(post_id, staff):
    links = re.findall(r'<a href="(/[^"]+)"><b>', staff.page("/admin/"))
    lists = {
        reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry
    }
    assert set(links) == lists | {"/admin/status/", "/mod/queue/"}
    assert {staff.get(link, follow=True).status_code for link in links} == {200}


def test_the_sites_settings_open_as_a_form_and_saving_returns_to_it(staff):
    Site.objects.all().delete()
    for name in ("Teahouse", "Tearoom"):
        form = staff.get("/admin/accounts/site/").url
        saved = staff.post(form, {"name": name, "sign_up": "open"}, follow=True)
        assert f'name="name" value="{name}"' in saved.text
    assert Site.objects.get().name == "Tearoom"


def test_a_users_page_gives_their_standing_and_leads_on(staff, stranger, author):
    staff.api("PUT", "users/stranger/suspension")
    page = staff.page(f"/admin/accounts/user/{stranger.user.pk}/change/")
    assert (">suspended<" in page, 'href="/u/stranger/"' in page) == (True, True)
    actions = staff.page(re.search(r'href="([^"]+)">Choose an action', page)[1])
    assert re.findall(r'name="_selected_action" value="(\d+)"', actions) == [str(stranger.user.pk)]
