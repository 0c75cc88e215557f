from django.urls import include, path

from inbox import api, views
from inbox.conversations import api as conversations_api
from inbox.conversations import views as conversations
from inbox.mail import views as mail

pages = [
    path("", views.inbox, name="inbox"),
    path("read/", views.mark_all, name="mark-all-read"),
    path("<int:notice_id>/read/", views.mark, {"read": True}, name="mark-read"),
    path("<int:notice_id>/unread/", views.mark, {"read": False}, name="mark-unread"),
    path("messages/", conversations.conversations, name="conversations"),
    path("messages/<int:conversation_id>/", conversations.conversation, name="conversation"),
    path("messages/<int:conversation_id>/delete/", conversations.delete, name="delete-conversation"),
    path("unsubscribe/<str:secret>/", mail.unsubscribe, name="unsubscribe-mail"),
]

v1 = [
    path("inbox", api.Inbox.as_view()),
    path("inbox/read", api.AllRead.as_view()),
    path("inbox/<int:notice_id>/read", api.Read.as_view()),
    path("me/notices", api.MyNotices.as_view()),
    path("messages", conversations_api.Messages.as_view()),
    path("conversations", conversations_api.Conversations.as_view()),
    path("conversations/<int:conversation_id>", conversations_api.Conversation.as_view()),
    path("conversations/<int:conversation_id>/messages", conversations_api.ConversationMessages.as_view()),
    path("conversations/<int:conversation_id>/read", conversations_api.ConversationRead.as_view()),
]

urlpatterns = [
    path("inbox/", include(pages)),
    path("message/compose/", conversations.compose, name="compose"),  # where Reddit's links point
    path("accounts/settings/notices/", mail.choose, name="mail-choices"),
    path("v1/", include(v1)),
]
