from django.core.files.storage import default_storage

from posts.events import FilesDiscarded


def delete_files(events: list[FilesDiscarded]) -> None:
    for event in events:
        for name in event.names:
            default_storage.delete(name)
