"""The standard conditions. Reddit's lists are not public, so these are Upthread's own."""


def _sites(names: str) -> dict[str, object]:
    return {"type": "link submission", "domain": names.split()}


STANDARDS: dict[str, dict[str, object]] = {
    "image hosting sites": _sites(
        """500px.com catbox.moe deviantart.com flic.kr flickr.com gfycat.com giphy.com gyazo.com i.redd.it
        ibb.co imageshack.com imgbb.com imgbox.com imgchest.com imgur.com photobucket.com pinimg.com
        postimages.org postimg.cc prnt.sc smugmug.com staticflickr.com tenor.com tinypic.com twimg.com"""
    ),
    "direct image links": {"type": "link submission", "url (regex)": r"\.(?:png|jpe?g|gifv?)(?:[?#].*)?$"},
    "video hosting sites": _sites(
        """bilibili.com bitchute.com dai.ly dailymotion.com liveleak.com nicovideo.jp odysee.com rumble.com
        streamable.com tiktok.com v.redd.it vimeo.com wistia.com youtu.be youtube-nocookie.com youtube.com"""
    ),
    "streaming sites": _sites(
        "dlive.tv kick.com livestream.com picarto.tv sooplive.com trovo.live twitch.tv ustream.tv younow.com"
    ),
    "crowdfunding sites": _sites(
        """buymeacoffee.com crowdfunder.co.uk fundly.com fundrazr.com gamefound.com givesendgo.com gofund.me
        gofundme.com indiegogo.com justgiving.com kck.st kickstarter.com ko-fi.com patreon.com ulule.com"""
    ),
    "meme generator sites": _sites(
        """9gag.com cheezburger.com imgflip.com livememe.com makeameme.org memecenter.com memecreator.org
        memedroid.com memegen.link memegenerator.net mematic.net qkme.me quickmeme.com"""
    ),
    "facebook links": {"url+body (regex)": [r"facebook\.com", r"fb\.(?:com|me|watch)", r"fbcdn\.net"]},
    "amazon affiliate links": {
        "url+body (regex)": [r"(?:amazon|amzn)(?:\.[a-z]{2,3}){1,2}/\S{0,2000}?[?&;]tag=[\w-]+", r"amzn\.to"]
    },
}
