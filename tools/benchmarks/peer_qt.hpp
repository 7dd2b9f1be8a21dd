// A property with a change signal, in the form that Qt's manual gives. moc reads this file.
#pragma once

#include <QObject>

class QtCounter : public QObject {
    Q_OBJECT

public:
    int value() const { return value_; }

    void setValue(int value) {
        if (value != value_) {
            value_ = value;
            Q_EMIT valueChanged(value);
        }
    }

Q_SIGNALS:
    void valueChanged(int value);

private:
    int value_ = 1;
};
