"""The images and videos in posts: uploading, converting, sending and discarding them."""
