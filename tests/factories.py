import io

import factory
import pillow_heif
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts.models import User
from comments.models import Comment
from comments.services import count_comments
from communities.models import Community
from posts.models import Post

pillow_heif.register_heif_opener()

PASSWORD = "quiet harbour 42"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence("user{}".format)
    password = factory.django.Password(PASSWORD)


class CommunityFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Community

    name = factory.Sequence("community{}".format)


class ContentFactory(factory.django.DjangoModelFactory):
    """Votes given here are the base that an import would leave."""

    author = factory.SubFactory(UserFactory)
    body = factory.Sequence("Body {}".format)
    body_html = factory.LazyAttribute(lambda item: f"<p>{item.body}</p>")
    ups = downs = 0
    base_ups = factory.SelfAttribute("ups")
    base_downs = factory.SelfAttribute("downs")


class PostFactory(ContentFactory):
    class Meta:
        model = Post

    community = factory.SubFactory(CommunityFactory)
    title = factory.Sequence("Title {}".format)


class CommentFactory(ContentFactory):
    class Meta:
        model = Comment

    parent = None
    post = factory.LazyAttribute(lambda comment: comment.parent.post if comment.parent else PostFactory())
    community = factory.SelfAttribute("post.community")

    @classmethod
    def _create(cls, model, parent, **fields):
        count_comments(fields["post"].pk, 1)
        return model.objects.add_child(parent, fields) if parent else model.objects.add_root(fields)


def image_file(format="PNG", size=(64, 48), mode="RGB", colour="teal", name="picture", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, colour).save(buffer, format, **options)
    return SimpleUploadedFile(name, buffer.getvalue())
